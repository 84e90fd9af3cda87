package cluster

import (
	"bufio"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

// Logs passes the log lines of a job's pods to show, one at a time. With
// follow it goes on, through restarts and new pods, until the job has settled.
func (c *Client) Logs(ctx context.Context, name string, follow bool, show func(pod, line string)) error {
	var streams sync.WaitGroup
	var mutex sync.Mutex
	ctx, stop := context.WithCancel(ctx)
	defer streams.Wait()
	defer stop()
	started := map[string]bool{}
	for {
		j, err := c.Job(ctx, name)
		if err != nil {
			return err
		}
		pods, err := c.pods(ctx, c.Namespace, map[string]string{v1alpha1.JobLabel: v1alpha1.JobLabelValue(name)})
		if err != nil {
			return err
		}
		for _, pod := range pods {
			container := containerID(&pod)
			if container == "" || started[container] {
				continue
			}
			started[container] = true
			stream := func() {
				c.streamLog(ctx, pod.Name, follow, func(line string) {
					mutex.Lock()
					defer mutex.Unlock()
					show(pod.Name, line)
				})
			}
			if follow {
				streams.Go(stream)
			} else {
				stream()
			}
		}
		if !follow {
			return nil
		}
		// The pause also lets the last lines of a job that has settled arrive.
		if time.Sleep(time.Second / 2); Settled(j) {
			return nil
		}
	}
}

// containerID names the latest process of a pod, if one has started.
func containerID(pod *corev1.Pod) string {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == v1alpha1.Container {
			return status.ContainerID
		}
	}
	return ""
}

func (c *Client) streamLog(ctx context.Context, pod string, follow bool, show func(line string)) {
	body, err := c.core.Get().Namespace(c.Namespace).Resource("pods").Name(pod).SubResource("log").
		Param("container", v1alpha1.Container).Param("follow", fmt.Sprint(follow)).Stream(ctx)
	if err != nil {
		if ctx.Err() == nil {
			show(fmt.Sprintf("(its log cannot be read: %v)", err))
		}
		return
	}
	defer body.Close()
	for lines := bufio.NewReader(body); err == nil; {
		var line string
		if line, err = lines.ReadString('\n'); line != "" {
			show(strings.TrimRight(line, "\r\n"))
		}
	}
}
